# Bash completion for callprof. Commands, options and their values are read from --help, so they
# are always those of the callprof being typed.
# shellcheck shell=bash

# Offers the words on standard input that begin with what has been typed.
_callprof_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$(cat)" -- "$cur")
}

_callprof_commands() {
    "$program" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# Prints the help of option $1 from its name on, such as "--top=N  Only the first N rows".
_callprof_describe() {
    local line
    while read -r line; do
        if [[ $line == "$1, "* || ${line#-?, } == "$1"[=\ ]* ]]; then echo "${line#-?, }"; fi
    done <<<"$options"
}

_callprof_value() {
    case $1 in
    --output=DIR*) _filedir -d ;;
    *=FILE\ *) _filedir ;;
    --compiler=*) mapfile -t COMPREPLY < <(compgen -c -- "$cur") ;;
    --pid=*) _pids ;;
    --by=caller*) _callprof_offer <<<caller ;;
    --by=*) _callprof_offer <<<"thread process section rank" ;;
    # These are described by a list of their values.
    --format=* | --clock=* | --metric=* | --sort=*)
        _callprof_offer < <(sed -E 's/^[^ ]+|One of|\([^)]*\)|,| or |\.\.\./ /g' <<<"$1")
        ;;
    esac
}

# Prints the index in COMP_WORDS at which the profiled command begins, if it has begun. There, bash
# has split `--clock=cpu` into three words.
_callprof_command_start() {
    local i word
    for ((i = 2; i <= COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ $word == -- ]] && ((i < COMP_CWORD)); then
            echo $((i + 1))
            return
        elif [[ $word == [=:] ]]; then
            ((i++))
        elif [[ $word != -* ]]; then
            echo "$i"
            return
        elif [[ $word == -L || $word == --parameter-list ]]; then
            ((i += 2))
        elif [[ $(_callprof_describe "$word") =~ ^[a-z-]+= && ${COMP_WORDS[i + 1]-} != = ]]; then
            ((i++))
        fi
    done
}

_callprof() {
    # shellcheck disable=SC2034  # _init_completion sets them all
    local cur prev words cword split
    _init_completion -s || return
    local program=${1/#\~\//$HOME/} command=${words[1]} options option start

    if ((cword == 1)); then
        _callprof_offer < <(if [[ $cur == -* ]]; then echo --help --version; else _callprof_commands; fi)
        return
    elif [[ $command == help ]]; then
        _callprof_offer < <(_callprof_commands)
        return
    fi

    options=$("$program" help "$command" 2>/dev/null | sed -n '/^Options:/,/^$/p')
    if [[ $command == run || $command == bench ]]; then
        start=$(_callprof_command_start)
        if [[ $start ]]; then
            _command_offset "$start"
            return
        fi
    fi
    option=$(_callprof_describe "$prev")
    if [[ $option =~ ^[a-z-]+= ]]; then
        _callprof_value "$option"
    elif [[ $cur == -* ]]; then
        _callprof_offer < <(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$options")
    else
        _filedir
    fi
}

complete -F _callprof callprof
