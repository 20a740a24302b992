# An application in the namespace of minimal.yaml. Apply it once that team is Ready.
apiVersion: platform.labhub.io/v1beta1
kind: WebApp
metadata:
  name: hello
  namespace: team-search
spec:
  image: node:22-alpine
  replicas: 2
  command: [node, -e]
  args:
    - require('http').createServer((_, response) => response.end(process.env.GREETING)).listen(8080)
  config:
    GREETING: Hello from the search team
  env:
    # Without `optional`, the pods wait for the Secret, and the status names it.
    - name: API_KEY
      valueFrom:
        secretKeyRef: { name: hello, key: api-key, optional: true }
  healthPath: /
