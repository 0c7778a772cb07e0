! Calls the parts of the runtime that a library does: formatted I/O,
! arrays on the heap, intrinsics and mathematics.
      subroutine work(x) bind(c, name='buildprobe_work')
      use, intrinsic :: iso_c_binding
      implicit none
      real(c_double), intent(inout) :: x
      real(c_double), allocatable :: square(:, :)
      character(len=32) :: text
      allocate (square(int(x), int(x)))
      square = exp(log(x))
      square = matmul(square, square)
      write (text, '(f12.3)') square(1, 1)
      read (text, *) x
      end subroutine
