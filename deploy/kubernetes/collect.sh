#!/bin/sh
# Takes the results out of the logs of the job's pods, into a folder: results, unless another is named.
set -eu
folder=${1:-results}
mkdir -p "$folder"
pods=$(kubectl get pods --selector job-name=dbloadgen-load --output name)
[ -n "$pods" ] || { echo "The job dbloadgen-load has no pods." >&2 && exit 1; }
status=0
for pod in $pods; do
  log=$(kubectl logs "$pod")
  for step in preload run; do
    packed=$(printf '%s\n' "$log" | sed -n "s/^result-$step //p")
    if [ -n "$packed" ]; then
      printf '%s\n' "$packed" | base64 -d | gunzip >"$folder/${pod#pod/}-$step.json"
    else
      echo "$pod has no result of its $step. See: kubectl logs $pod" >&2
      status=1
    fi
  done
done
exit $status
