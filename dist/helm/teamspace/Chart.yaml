apiVersion: v2
name: teamspace
description: A Kubernetes operator that gives each team a namespace with a quota, and keeps both as declared
version: 0.1.0
appVersion: 0.1.0
