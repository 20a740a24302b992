language: typescript
app: npx tsx charts/main.ts
output: dist
