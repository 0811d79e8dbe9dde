! A recursive procedure in a module.
module series
contains
  recursive integer function factorial(n) result(product)
    integer, intent(in) :: n
    product = 1
    if (n > 1) product = n * factorial(n - 1)
  end function
end module

program demo
  use series
  if (factorial(5) /= 120) error stop
end program
