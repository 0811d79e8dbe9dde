! An internal procedure reaches its host's variables through a register that the hooks must keep.
subroutine host(total)
  integer, intent(out) :: total
  integer :: i, own
  own = 0
  do i = 1, 4
    call add(i)
  end do
  total = own
contains
  subroutine add(number)
    integer, intent(in) :: number
    own = own + number
  end subroutine
end subroutine

program internal
  integer :: total
  call host(total)
  if (total /= 10) error stop
end program
