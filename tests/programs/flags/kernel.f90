! A tiny module procedure, called often from the main program's one stage.
module physics
  implicit none
  integer, volatile :: total = 0
contains
  subroutine Nudge()
    total = total + 1
  end subroutine

  subroutine stage()
    integer :: i
    do i = 1, 200000
      call Nudge()
    end do
  end subroutine
end module

program simulate
  use physics
  call stage()
  print *, total
end program
