#!/bin/sh
# usage: op_page.sh HLOREF. Prints docs/ops.md: the table of `hloref ops`, with like ops in one row.
set -eu
table=$("$1" ops | tail -n +3)

cat <<'END'
# Ops

hloref runs these ops and custom calls. It refuses any other by name, with exit code 3. `hloref ops`
prints the same list with a line for each, and `hloref inspect FILE` names the ops of a program that
hloref lacks. [Accuracy](accuracy.md) defines the classes of accuracy.

| Dialects | Element types | Accuracy on real types | Ops |
|---|---|---|---|
END
printf '%s\n' "$table" | LC_ALL=C awk -F ' [|] ' '
    $2 != "custom_call" {
        kind = $2 " | " $3 " | " $4
        names[kind] = names[kind] ", " substr($1, 3)
    }
    END {
        for (kind in names) {
            rank = kind ~ /^stablehlo/ ? 1 : kind ~ /^[mc]hlo/ ? 2 : 3
            print rank "| " kind " | " substr(names[kind], 3) " |"
        }
    }' | LC_ALL=C sort | cut -c 2-

cat <<'END'

## Custom calls

These are the targets of `custom_call`. An MHLO op without regions, and with fixed numbers of
operands and results, is a target too, as in `@mhlo.topk`. Its attributes go in `mhlo.attributes`.
You can [add targets of your own](c-api.md#custom-calls).

| Meaning | Accuracy on real types | Targets |
|---|---|---|
END
printf '%s\n' "$table" | LC_ALL=C awk -F ' [|] ' '
    $2 == "custom_call" && $4 !~ /^the op/ {
        kind = substr($5, 1, length($5) - 2) " | " $4
        if (!(kind in names))
            order[++count] = kind
        names[kind] = names[kind] ", " substr($1, 3)
    }
    END {
        for (i = 1; i <= count; i++)
            print "| " order[i] " | " substr(names[order[i]], 3) " |"
    }'
