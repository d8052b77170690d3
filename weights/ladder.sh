#!/usr/bin/env bash
# Learns the weights from material alone: ladder.sh FOLDER [GAME...]
# Run it again to resume. FOLDER/GAME.weights is the last generation of each game.
set -euo pipefail
folder=$1
shift
mkdir -p "$folder"
damier=${DAMIER:-damier}
# Only the built-in tables label endings, whatever else this machine has.
export DAMIER_DATA="$folder/no-data"

# ladder NAME FIRST_WEIGHTS reads a row for each generation: the nodes of a search, how many generations
# to train on, the epochs, the learning rate, and the games to play on each board.
ladder() {
  local name=$1 weights=$2 generation=0 nodes window epochs rate boards board back data next
  while read -r nodes window epochs rate boards; do
    next="$folder/$name-$generation.weights"
    if [ ! -f "$next" ]; then
      echo "$name, generation $generation"
      for board in $boards; do
        "$damier" selfplay --game "${board%=*}" --games "${board#*=}" --nodes "$nodes" --weights "$weights" \
          --seed $((generation > 0 ? generation : 1)) --out "$folder/$name-$generation.${board%=*}.games"
      done
      data=()
      for ((back = window - 1; back >= 0; back--)); do data+=("$folder/$name-$((generation - back))".*.games); done
      "$damier" train "${data[@]}" --from "$weights" --epochs "$epochs" --rate "$rate" --out "$next"
    fi
    weights=$next
    generation=$((generation + 1))
  done
  cp "$weights" "$folder/$name.weights"
}

international() {
  ladder international material <<ROWS
200 1 6 0.003 international=5000
200 1 6 0.003 international=5000
200 2 6 0.003 international=15000
200 2 6 0.003 international=15000
200 2 6 0.003 international=15000
200 2 6 0.003 international=15000
300 1 5 0.003 international=80000
300 2 4 0.003 international=100000
500 3 5 0.002 international=100000
ROWS
}

# A variant starts from an early international net, which already knows how men work together.
variant() {
  ladder "$1" "$2" <<ROWS
200 1 6 0.003 $1=8000
200 2 6 0.003 $1=10000
200 2 6 0.003 $1=15000
300 2 6 0.003 $1=20000
400 3 6 0.003 $1=25000
ROWS
}

konane() {
  ladder konane material <<ROWS
50 1 3 0.007 konane-8x8=20000
50 1 3 0.007 konane-8x8=20000 konane=4000
50 1 2 0.007 konane-8x8=30000 konane=8000 konane-6x6=5000
60 1 2 0.005 konane-8x8=50000 konane=15000 konane-6x6=10000 konane-7x7=10000 konane-3x8=2000 konane-14x13=300
100 2 1 0.005 konane-8x8=70000 konane=20000 konane-6x6=10000 konane-7x8=10000 konane-2x9=1000 konane-20x20=50
200 2 1 0.004 konane-8x8=120000 konane=25000 konane-6x6=15000 konane-7x8=20000 konane-14x13=300
200 2 2 0.003 konane-8x8=100000 konane=15000 konane-6x6=20000 konane-6x7=30000 konane-7x7=30000 konane-7x8=20000
400 3 1 0.003 konane-8x8=100000 konane=10000 konane-6x6=15000 konane-7x8=25000
400 4 1 0.002 konane-8x8=80000 konane=15000 konane-6x6=10000 konane-7x8=15000 konane-14x13=300
400 4 1 0.002 konane-8x8=80000 konane=15000 konane-6x6=10000 konane-7x8=15000 konane-20x20=50
400 4 1 0.002 konane-8x8=80000 konane=15000 konane-6x6=10000 konane-7x8=15000 konane-3x12=3000
400 5 1 0.002 konane-8x8=80000 konane=15000 konane-6x6=10000 konane-7x7=15000 konane-14x13=300
ROWS
}

[ $# -gt 0 ] || set -- international house killer breakthrough antidraughts frisian konane
for game in "$@"; do
  case $game in
    international | konane) "$game" ;;
    house | killer | breakthrough) variant "$game" "$folder/international-5.weights" ;;
    antidraughts | frisian) variant "$game" material ;;
    *) echo "there is no game called '$game'" >&2 && exit 2 ;;
  esac
done
