! Fortran procedures of each kind. A comment on the line that defines one gives its expected name.
module physics
contains
  subroutine solve(x) ! is physics::solve
    real :: x
    call refine()
  contains
    subroutine refine() ! is physics::solve::refine
      x = x / 2
    end subroutine
  end subroutine
end module

subroutine outside(x) ! is outside
  real :: x
  x = x + 1
end subroutine

program simulate ! is simulate
  use physics
  real :: x = 1
  call solve(x)
  call outside(x)
  call finish()
contains
  subroutine finish() ! is simulate::finish
    if (x < 0) print *, x
  end subroutine
end program
