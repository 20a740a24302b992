// The certificate library needs this polyfill to be loaded first.
import 'reflect-metadata';
import { generateKeyPairSync, KeyObject, randomBytes, webcrypto } from 'node:crypto';
import * as x509 from '@peculiar/x509';
import { DAY_MS } from '../util/duration.js';

/** A certificate and its private key, in PEM. */
export interface Identity {
  cert: string;
  key: string;
}

type Holder = webcrypto.CryptoKeyPair & { name: x509.JsonName };

// An elliptic curve key takes a millisecond to make, where RSA takes a hundred.
const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;

/** A certificate authority whose key never leaves this process. */
export class Authority {
  private constructor(
    readonly cert: string,
    private readonly signer: Holder,
  ) {}

  static async create(): Promise<Authority> {
    const root = await holder([{ CN: [`teamspace-local-${randomBytes(4).toString('hex')}`] }]);
    const cert = await certify(root, root, [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ]);
    return new Authority(cert, root);
  }

  /** Kubernetes reads the user from the common name, and the groups from the organizations. */
  client(user: string, groups: string[]): Promise<Identity> {
    const subject = [...groups.map((group) => ({ O: [group] })), { CN: [user] }];
    return this.issue(subject, [new x509.ExtendedKeyUsageExtension([clientAuth])]);
  }

  /** It serves as a client too, because etcd dials itself with its serving certificate. */
  loopbackServer(name: string): Promise<Identity> {
    const addresses = new x509.SubjectAlternativeNameExtension([
      { type: 'dns', value: 'localhost' },
      { type: 'ip', value: '127.0.0.1' },
    ]);
    return this.issue([{ CN: [name] }], [new x509.ExtendedKeyUsageExtension([serverAuth, clientAuth]), addresses]);
  }

  private async issue(name: x509.JsonName, extensions: x509.Extension[]): Promise<Identity> {
    const subject = await holder(name);
    const usage = new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true);
    const cert = await certify(subject, this.signer, [usage, ...extensions]);
    return { cert, key: pem(KeyObject.from(subject.privateKey)) };
  }
}

/** A private key in PEM, for signing service account tokens. */
export function newSigningKey(): string {
  return pem(generateKeyPairSync('ec', ALGORITHM).privateKey);
}

function pem(privateKey: KeyObject): string {
  return privateKey.export({ type: 'sec1', format: 'pem' }).toString();
}

async function holder(name: x509.JsonName): Promise<Holder> {
  return { name, ...(await webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify'])) };
}

async function certify({ name, publicKey }: Holder, signer: Holder, extensions: x509.Extension[]): Promise<string> {
  const validity = { notBefore: new Date(Date.now() - DAY_MS), notAfter: new Date(Date.now() + 365 * DAY_MS) };
  const signature = { issuer: signer.name, signingKey: signer.privateKey, signingAlgorithm: ALGORITHM };
  const request = { subject: name, publicKey, extensions, ...signature, ...validity };
  return `${(await x509.X509CertificateGenerator.create(request)).toString('pem')}\n`;
}
