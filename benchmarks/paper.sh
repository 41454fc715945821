#!/bin/sh
# The paper's Tables 3 and 4 at the paper's size. Meant for a GPU; run it again to resume.
set -eu

if [ $# -lt 3 ]; then
    cat >&2 <<'USAGE'
usage: benchmarks/paper.sh KIND SOURCE OUT [OPTIONS OF prufer compare]

  dataset-1 FOLDER   TL-CodeSum's {train,valid,test}.token.{code,nl,api}: Table 3
  dataset-2 FOLDER   CodeXGLUE's Java {train,valid,test}.jsonl: Table 4
  jdk src.zip        the JDK's sources, split by directory
USAGE
    exit 2
fi
kind=$1 source=$2 out=$3
shift 3

# The paper's recipe. It removes no duplicates, so these scores are comparable with its own.
published() {
    prufer dataset "$source" -o "$out/dataset" \
        --parser javalang --placeholders --keep-duplicates --keep-overlap
}

mkdir -p "$out"
case $kind in
    dataset-1) published; set -- --model tl-codesum --set published_api=true "$@" ;;
    dataset-2) published ;;
    jdk) prufer dataset "$source" -o "$out/dataset" --group-by directory
         set -- --model tl-codesum "$@" ;;
    *) echo "KIND is dataset-1, dataset-2 or jdk, not $kind" >&2; exit 2 ;;
esac

prufer compare "$out/dataset" -o "$out/comparison" --size paper \
    --model lexical --model code2seq --model bfs-hybrid-deepcom --model hybrid-deepcom \
    --model prufer-source --model prufer "$@"
