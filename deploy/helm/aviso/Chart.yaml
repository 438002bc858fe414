apiVersion: v2
name: aviso
description: Outbound webhooks from Kafka that keep your own published contract
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.30.0-0'
