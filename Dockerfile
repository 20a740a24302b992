# Run `npm run build` first: the image holds that one bundle, and needs nothing from the base but Node.
ARG BASE=node:22-slim
FROM ${BASE}
COPY build/teamspace.cjs /opt/teamspace/teamspace.cjs
USER 65532:65532
ENTRYPOINT ["node", "/opt/teamspace/teamspace.cjs"]
CMD ["run"]
