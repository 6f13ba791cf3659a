# Turns the public headers into a C program that prints tests/interface/frozen.inc, so that the
# compiler works out the offsets, sizes and values.
/^#ifdef __cplusplus/ { in_cplusplus = 1 }
/^#(else|endif)/ { in_cplusplus = 0 }
# Limits may rise, and the version will.
/^#define SN_[A-Z_]+ [0-9]/ && $2 !~ /MAX_|MIN_|VERSION/ { constants[++constant_count] = $2 }
!/^#/ && !in_cplusplus { text = text " " $0 }

function trim(s) {
    gsub(/^ +| +$/, "", s)
    return s
}

function without_comments(s,    kept, start) {
    while ((start = index(s, "/*")) > 0) {
        kept = kept substr(s, 1, start - 1)
        s = substr(s, start + 2)
        s = substr(s, index(s, "*/") + 2)
    }
    return kept s
}

# Splits at each `separator` that is outside all brackets.
function split_outer(s, parts, separator,    count, depth, start, i, c) {
    start = 1
    for (i = 1; i <= length(s) + 1; i++) {
        c = substr(s, i, 1)
        depth += (c == "(" || c == "{") - (c == ")" || c == "}")
        if (c != "" && (c != separator || depth > 0)) continue
        if (trim(substr(s, start, i - start)) != "") parts[++count] = trim(substr(s, start, i - start))
        start = i + 1
    }
    return count
}

# Sets `name`, `base` (the words before it) and `pointer`, the type of a pointer to what is declared.
function read_declaration(s) {
    if (match(s, /^[^(]*\(\*[a-z_]+/)) match(substr(s, 1, RLENGTH), /[a-z_]+$/)
    else if (match(s, /^[^[(]*/)) match(substr(s, 1, RLENGTH), /[A-Za-z0-9_]+$/)
    name = substr(s, RSTART, RLENGTH)
    base = substr(s, 1, RSTART - 1)
    pointer = base (RSTART + RLENGTH > length(s) ? "*" : "(*)") substr(s, RSTART + RLENGTH)
    sub(/\*+$/, "", base)
}

function say(format, value) {
    printf "printf(\"%s\\n\"%s);\n", format, value == "" ? "" : ", (long)" value
}

function inside_braces(s) {
    sub(/^[^{]*\{/, "", s)
    sub(/\}[^}]*$/, "", s)
    return s
}

function record_struct(s,    type, lines, line_count, fields, field_count, i, j) {
    type = s
    sub(/.*\} /, "", type)
    # Only a struct whose size the caller passes can grow.
    say((text ~ type " \\*[a-z_]+, size_t size" ? "GROWING(" : "COMPLETE(") type ", %ld)", "sizeof(" type ")")
    line_count = split_outer(inside_braces(s), lines, ";")
    for (i = 1; i <= line_count; i++) {
        field_count = split_outer(lines[i], fields, ",")
        for (j = 1; j <= field_count; j++) {
            read_declaration((j > 1 ? base : "") fields[j])
            if (name !~ /^reserved/)
                say("FIELD(" type ", " name ", %ld, " pointer ")", "offsetof(" type ", " name ")")
        }
    }
}

function record_enum(s,    items, count, i) {
    count = split_outer(inside_braces(s), items, ",")
    for (i = 1; i <= count; i++) {
        sub(/ .*/, "", items[i])
        say("VALUE(" items[i] ", %ld)", items[i])
    }
}

END {
    text = without_comments(text)
    gsub(/ +/, " ", text)
    print "#include <stdio.h>"
    for (i = 1; i < ARGC; i++) print "#include \"" ARGV[i] "\""
    print "int main(void) {"
    say("/* Written by ./dev api record. Later releases may only add to it. */")
    for (i = 1; i <= constant_count; i++) say("VALUE(" constants[i] ", %ld)", constants[i])
    count = split_outer(text, statements, ";")
    for (i = 1; i <= count; i++) {
        statement = statements[i]
        if (statement ~ /^typedef struct \{/) {
            record_struct(statement)
        } else if (statement ~ /^enum/) {
            record_enum(statement)
        } else {
            kind = sub(/^SN_API /, "", statement) ? "FUNCTION(" : "TYPE("
            sub(/^typedef /, "", statement)
            read_declaration(statement)
            say(kind name ", " pointer ")")
        }
    }
    print "}"
}
