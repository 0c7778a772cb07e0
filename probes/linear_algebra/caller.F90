      program probe
      use iso_c_binding
      implicit none
      interface
        integer(c_int) function blas_integer_size() bind(c)
        import
        end function
      end interface
      real(c_float), external :: sdot
      real(c_float) :: x(2)
      integer :: bytes
      bytes = blas_integer_size()
      if (bytes /= bit_size(0) / 8) then
        write (0, 1) bytes
        flush (0)
        stop 1
      end if
      if (digits(0d0) /= 53 .or. digits(x) /= 24) then
        write (0, '(a)') 'the reals have other sizes'
        flush (0)
        stop 1
      end if
      x = (/ 1, 2 /)
      if (sdot(2, x, 1, x, 1) /= 5) then
        write (0, '(a)') 'the BLAS returns a REAL in another way'
        flush (0)
        stop 1
      end if
    1 format ('the BLAS takes integers of ', i1, ' bytes')
      end program
