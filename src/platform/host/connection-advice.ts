const UNKNOWN_AUTHORITY =
  /^(SELF_SIGNED_CERT_IN_CHAIN|DEPTH_ZERO_SELF_SIGNED_CERT|UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT(_LOCALLY)?))$/;

/** Returns why a connection to a PostgreSQL server failed, with the way out where the driver gives none. */
export function explainConnectionFailure(error: NodeJS.ErrnoException): string {
  const cause = `Cannot connect to the PostgreSQL server in DATABASE_URL: ${(error.message || error.code)?.trim()}.`;
  return [cause, adviceFor(error)].filter(Boolean).join(' ');
}

function adviceFor({ code = '', message, syscall }: NodeJS.ErrnoException): string | undefined {
  // Unlike psql, the driver checks the certificate and its host name under sslmode=require.
  if (UNKNOWN_AUTHORITY.test(code)) {
    return (
      "Its certificate is from an authority that is not known here. Download your provider's CA certificate, and end " +
      'DATABASE_URL with ?sslmode=verify-full&sslrootcert=/path/to/ca.pem. With sslmode=no-verify the connection is ' +
      'encrypted, but the server is not identified.'
    );
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return (
      'Use the host name that its certificate gives. If the CA is yours alone, you can check only that: end DATABASE_URL ' +
      'with ?uselibpqcompat=true&sslmode=verify-ca&sslrootcert=/path/to/ca.pem.'
    );
  }
  if (syscall === 'open') return 'Check the files that sslrootcert, sslcert and sslkey name.';
  if (/pg_hba\.conf.*no encryption/.test(message))
    return 'If it takes only encrypted connections, end DATABASE_URL with ?sslmode=verify-full.';
  if (message.includes('does not support SSL')) return 'Turn on its TLS, or take sslmode out of DATABASE_URL.';
  return undefined;
}
