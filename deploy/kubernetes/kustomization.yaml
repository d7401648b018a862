apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - workers.yaml
  - autoscaling.yaml # needs KEDA
images:
  - name: reviewstream
    newName: registry.example.com/reviewstream
    newTag: 0.1.0
