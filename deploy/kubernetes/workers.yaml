apiVersion: v1
kind: ConfigMap
metadata:
  name: reviewstream
data:
  REVIEWSTREAM_BROKERS: kafka.example.com:9093
  REVIEWSTREAM_SASL_MECHANISM: SCRAM-SHA-512
  REVIEWSTREAM_PREFIX: reviews
  REVIEWSTREAM_PARTITIONS: "8"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reviewstream
spec:
  # No replicas: the autoscaler owns the number.
  selector:
    matchLabels: { app.kubernetes.io/name: reviewstream }
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  template:
    metadata:
      labels: { app.kubernetes.io/name: reviewstream }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      # The Service's name would set REVIEWSTREAM_PORT, and others that are refused as misspelt.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # A worker takes up to 25 seconds to commit its last batch.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: reviewstream
          ports:
            - { name: http, containerPort: 8000 }
          envFrom:
            - configMapRef: { name: reviewstream }
          env:
            - name: REVIEWSTREAM_ADVERTISED_HOST
              valueFrom: { fieldRef: { fieldPath: status.podIP } }
            - name: REVIEWSTREAM_API_TOKEN
              valueFrom: { secretKeyRef: { name: reviewstream, key: api-token } }
            - name: REVIEWSTREAM_SASL_USERNAME
              valueFrom: { secretKeyRef: { name: reviewstream, key: kafka-username } }
            - name: REVIEWSTREAM_SASL_PASSWORD
              valueFrom: { secretKeyRef: { name: reviewstream, key: kafka-password } }
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 2Gi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 15
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: reviewstream
spec:
  selector: { app.kubernetes.io/name: reviewstream }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: reviewstream
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: reviewstream }
