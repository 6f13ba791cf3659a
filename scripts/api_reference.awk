# Turns the public headers into the Markdown reference. Each run of declarations gets a heading, the
# comment above it as prose, and its code.
BEGIN {
    print "# API reference\n"
    print "`./dev api` generates this page from the headers in `include/sinew/`."
}

function prose(line) {
    sub(/^(\/\*| \*\/?) ?/, "", line)
    sub(/ ?\*\/$/, "", line)
    gsub(/(sn|SN)_[A-Za-z0-9_]+/, "`&`", line)
    return line
}

function note_name(text) {
    if (!index(names, "`" text "`")) names = names (names == "" ? "" : ", ") "`" text "`"
}

function flush() {
    if (comment == "" && code ~ /^#(if|include|endif)/) code = ""
    if (names == "" && match(code, /SN_[A-Z0-9_]+/)) {
        note_name(substr(code, RSTART, RLENGTH))
        if (code ~ /,[^\n]*\n? *SN_|\n#define SN_.*\n#define SN_/ && code !~ /^#if/) names = names " and others"
    }
    if (names != "") print "\n#### " names
    if (comment != "") printf "\n%s", comment
    if (code != "") printf "\n```c listing\n%s```\n", code
    names = comment = code = ""
}

FNR == 1 {
    flush()
    header = FILENAME
    sub(/.*include\//, "", header)
    print "\n## `<" header ">`"
}

/^\/\* .* ----/ {
    flush()
    in_comment = $0 !~ /\*\/$/
    sub(/^\/\* /, "")
    sub(/ ----.*/, "")
    print "\n### " $0
    next
}

in_comment || (/^\/\*/ && code == "") {
    in_comment = $0 !~ /\*\/$/
    if ($0 != " */") comment = comment prose($0) "\n"
    if (!in_comment && FNR > 1 && !past_opening[FILENAME]++) flush()
    next
}

/^$/ && !in_braces {
    flush()
    next
}

{
    if (/\{$/ && !/extern/) in_braces = 1
    if (/^\}/) in_braces = 0
    if (match($0, /^\} sn_[a-z0-9_]+/)) note_name(substr($0, 3, RLENGTH - 2))
    if (/^(SN_API|typedef)/ && match($0, /sn_[a-z0-9_]+[(;]/))
        note_name(substr($0, RSTART, RLENGTH - 1))
    if (sub(/^SN_API /, "")) shifted = 1
    else if (shifted) sub(/^       /, "")
    if (/;$/) shifted = 0
    code = code $0 "\n"
}

END { flush() }
