      module buildprobe_binding
      use, intrinsic :: iso_c_binding
      implicit none
      type, bind(c) :: record
        character(kind=c_char) :: tag
        real(c_double) :: weight
        integer(c_int) :: count
        type(c_ptr) :: values
      end type
      interface
        function twice(x) bind(c, name='buildprobe_twice')
        import :: c_double
        real(c_double), value :: x
        real(c_double) :: twice
        end function
      end interface
      contains
        function weigh(given, extra) bind(c, name='buildprobe_weigh')
        type(record), intent(in) :: given
        integer(c_size_t), value :: extra
        real(c_double) :: weigh
        real(c_float), pointer :: values(:)
        call c_f_pointer(given%values, values, [given%count])
        weigh = twice(given%weight) * real(sum(values), c_double)
        weigh = weigh + real(extra, c_double)
        if (given%tag /= 'q') weigh = 0
        end function
      end module
