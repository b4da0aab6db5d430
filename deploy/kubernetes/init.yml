# Drops the workload's tables and creates them empty.
apiVersion: batch/v1
kind: Job
metadata:
  name: dbloadgen-init
spec:
  backoffLimit: 0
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
        - name: init
          image: dbloadgen
          imagePullPolicy: IfNotPresent
          command: [sh, -c]
          args:
            - |
              set -- --properties-file /settings/dbloadgen.properties
              dbloadgen cleanup "$@" && dbloadgen init "$@"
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
