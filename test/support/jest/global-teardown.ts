/** With `--runInBand`, the host is in jest's own process. */
export default async function tearDown() {
  await require.cache[`${process.env.TEAMSPACE_TEST_BUNDLES}/host.cjs`]?.exports.host.stop();
}
