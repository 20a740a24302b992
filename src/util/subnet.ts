import { BlockList, isIP } from 'node:net';

/** With no `bits`, the network is one address. What is no address or no network holds nothing. */
export function inSubnet(address: string, network: string, bits?: number): boolean {
  const family = (text: string): 'ipv4' | 'ipv6' => (isIP(text) === 4 ? 'ipv4' : 'ipv6');
  const width = isIP(network) === 4 ? 32 : 128;
  if (!isIP(address) || !isIP(network) || (bits ?? 0) > width) return false;
  // Node counts every IPv4 address as part of ::/0.
  if (isIP(address) === 4 && width === 128 && (bits ?? width) < 96) return false;
  const list = new BlockList();
  list.addSubnet(network, bits ?? width, family(network));
  return list.check(address, family(address));
}
