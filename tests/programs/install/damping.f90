! The instrumented library's part in Fortran.
function damping(position) bind(c)
  use iso_c_binding
  implicit none
  real(c_double), value :: position
  real(c_double) :: damping
  damping = position / 2
end function
