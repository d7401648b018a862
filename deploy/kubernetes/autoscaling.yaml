apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: reviewstream
spec:
  scaleTargetRef: { name: reviewstream }
  minReplicaCount: 2
  # The raw topic's partitions: a further worker would have none.
  maxReplicaCount: 8
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Each change moves partitions and reloads their totals, so shrink slowly.
        scaleDown: { stabilizationWindowSeconds: 600 }
  triggers:
    - type: kafka
      authenticationRef: { name: reviewstream }
      metadata:
        bootstrapServersFromEnv: REVIEWSTREAM_BROKERS
        consumerGroupFromEnv: REVIEWSTREAM_PREFIX
        topic: reviews.raw
        lagThreshold: "50000"
        offsetResetPolicy: earliest
        sasl: scram_sha512
        tls: enable
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: reviewstream
spec:
  secretTargetRef:
    - { parameter: username, name: reviewstream, key: kafka-username }
    - { parameter: password, name: reviewstream, key: kafka-password }
