const { npm_command: npmCommand, npm_package_name: npmPackage } = process.env;

/** How the person ran this program, so that a command it suggests can be pasted. */
export const OWN_NAME =
  npmCommand === 'exec'
    ? 'npx throughline'
    : npmPackage === 'throughline'
      ? 'npm run -s throughline --'
      : 'throughline';
