#!/bin/sh
# Proves all the claims in the folder models, which every node must see: sbatch slurm.sh
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --mem=5G
#SBATCH --time=2:00:00
#SBATCH --requeue
#SBATCH --output=shard-%a.json
#SBATCH --error=shard-%a.log
#SBATCH --open-mode=truncate

# The number of shards is written out, so that `sbatch --array=3 slurm.sh` runs just one again.
pleat prove models --shard "$SLURM_ARRAY_TASK_ID/4" --trace traces/ --json --timeout 10m --memory 4G
