! Calls the library's own symbols, with no header.
program plain_symbols
    use iso_c_binding
    implicit none
    interface
        subroutine callprof_phase_begin(name) bind(c)
            import :: c_char
            character(kind=c_char) :: name(*)
        end subroutine
        subroutine callprof_phase_end() bind(c)
        end subroutine
    end interface
    call callprof_phase_begin("solve" // c_null_char)
    call callprof_phase_end()
end program
