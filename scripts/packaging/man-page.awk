# Turns docs/commands.md into the man page. It knows only the Markdown that this page uses:
# headings, paragraphs, indented code, tables of two columns, `code` and links to other pages.

function replace(text, old, new,    at, done) {
    done = ""
    while ((at = index(text, old))) {
        done = done substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return done text
}

# groff would turn hyphens and quotes into characters that cannot be pasted into a shell.
function literal(text) {
    return replace(replace(replace(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq")
}

# A link becomes its text, then its file in parentheses.
function prose(text,    parts, count, i, done) {
    while (match(text, /\[[^]]+\]\(/)) {
        text = substr(text, 1, RSTART - 1) substr(text, RSTART + 1, RLENGTH - 3) " (" \
            substr(text, RSTART + RLENGTH)
    }
    count = split(text, parts, "`")
    done = "\\&"
    for (i = 1; i <= count; i++) done = done (i % 2 ? parts[i] : "\\fB" literal(parts[i]) "\\fR")
    return done
}

function enter(kind) {
    if (kind == block) return
    if (block == "code") print ".EE\n.RE\n.nh"
    if (kind != "" && kind != "table" && !after_heading) print ".PP"
    if (kind == "code") print ".RS 4\n.EX"
    if (kind != "") after_heading = 0
    block = kind
}

function heading(line) {
    enter("")
    print line
    after_heading = 1
}

BEGIN {
    print ".TH CALLPROF 1 \"\" \"callprof " version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\ncallprof \\- count and time the function calls of native programs"
}

/^# / { heading(".SH DESCRIPTION"); next }
/^## / { heading(".SH " toupper(substr($0, 4))); next }
/^$/ { enter(""); next }
/^    / { enter("code"); print "\\&" literal(substr($0, 5)); next }
/^\|---/ { next }
/^\| / && block != "table" { enter("table"); next }
/^\| / {
    split(substr($0, 3, length($0) - 4), cells, / \| /)
    print ".TP\n" prose(cells[1]) "\n" prose(cells[2])
    next
}
{ enter("text"); print prose($0) }

END {
    heading(".SH SEE ALSO")
    print "The pages named above are in\n.I share/doc/callprof/docs\nunder the install prefix."
    print ".PP\n.BR gcc (1),\n.BR ld.so (8)"
}
