project('app', 'c')
executable('app', 'main.c', link_with: static_library('work', 'work.c'))
