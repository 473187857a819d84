# Proves all the claims in the folder models of the volume pleat-work: kubectl apply -f job.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: pleat
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      # A false claim or bad input is final. Any other shard that fails is run again, and keeps its proofs.
      - action: FailIndex
        onExitCodes: {containerName: pleat, operator: In, values: [1, 2]}
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: pleat
          image: pleat:latest # your own, with sh and the binary
          workingDir: /work
          command: [sh, -c]
          args:
            - exec pleat prove models --shard "$((JOB_COMPLETION_INDEX + 1))/4" --trace traces/ --json --timeout 10m --memory 4G
          resources:
            requests: {cpu: "2", memory: 5Gi}
            limits: {memory: 5Gi}
          volumeMounts:
            - {name: work, mountPath: /work}
      volumes:
        - name: work
          persistentVolumeClaim: {claimName: pleat-work} # ReadWriteMany
