# Writes the numbers of data/hard/*.txt and data/complex/*.txt as the C arrays of landmarks.h.
BEGIN { print "#include \"judge/inputs/landmarks.h\"" }

FNR == 1 {
    name = FILENAME
    sub(/.*\//, "", name)
    sub(/\.txt$/, "", name)
    names[++files] = name
    printf "%sstatic const double values_%d[] = {\n", (files > 1 ? "};\n" : ""), files
}

{
    sub(/#.*/, "")
    for (i = 1; i <= NF; i++)
        printf "    %s%s,\n", $i, ($i ~ /^-?[0-9]+$/ ? ".0" : "")
    counts[files] += NF
}

END {
    print "};\nconst hlo_hard_inputs hlo_hard_input_files[] = {"
    for (i = 1; i <= files; i++)
        printf "    {\"%s\", values_%d, %d},\n", names[i], i, counts[i]
    print "    {0},\n};"
}
