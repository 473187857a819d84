#!/bin/sh
# Proves all the claims in the folder models, in N shards: sh parallel.sh N
# Run it again after a stop: the finished proofs are kept.
mkdir -p verdicts
seq "$1" | parallel "pleat prove models --shard {}/$1 --trace traces/ --json > verdicts/{}.json"
exec pleat replay models traces
