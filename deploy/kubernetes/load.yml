# Each pod preloads its share, waits for the start and runs its share. All pods must fit into the cluster at once.
apiVersion: batch/v1
kind: Job
metadata:
  name: dbloadgen-load
spec:
  completionMode: Indexed
  # These two and NODES below are the same number.
  completions: 3
  parallelism: 3
  # A pod that began again would meet its own rows, and one that fails must not end the others before they report.
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: settings, configMap: {name: dbloadgen}}
        - {name: scratch, emptyDir: {}}
      containers:
        - name: load
          image: dbloadgen
          imagePullPolicy: IfNotPresent
          command: [sh, -c]
          args:
            - |
              set -- --properties-file /settings/dbloadgen.properties --node "$((JOB_COMPLETION_INDEX + 1))" --nodes "$NODES"
              status=0
              for step in preload run; do
                [ "$step" = preload ] || set -- "$@" --start-at "${START_AT:-}"
                dbloadgen "$step" "$@" --json "/tmp/$step.json" &
                trap 'kill $!; wait $!' TERM
                wait $! || status=$?
                # collect.sh finds the results in the log.
                [ ! -f "/tmp/$step.json" ] || gzip <"/tmp/$step.json" | base64 | sed "s/^/result-$step /"
                [ "$status" = 0 ] || exit "$status"
              done
          env:
            - {name: NODES, value: "3"}
            - name: START_AT
              valueFrom:
                configMapKeyRef: {name: dbloadgen-start, key: at, optional: true}
          envFrom:
            - secretRef: {name: dbloadgen-database}
          volumeMounts:
            - {name: settings, mountPath: /settings}
            - {name: scratch, mountPath: /tmp}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
