! As buildprobe_c_team.
      subroutine team(visit) bind(c, name='buildprobe_fortran_team')
      use, intrinsic :: iso_c_binding
      implicit none
      interface
        subroutine visit() bind(c)
        end subroutine
      end interface
!$omp parallel num_threads(4)
      call visit()
!$omp end parallel
      end subroutine

      subroutine count(n) bind(c, name='buildprobe_fortran_count')
      use, intrinsic :: iso_c_binding
      implicit none
      integer(c_int), intent(inout) :: n
      integer :: i
!$omp do
      do i = 1, 100
!$omp atomic
        n = n + 1_c_int
      end do
      end subroutine
