/** A reason not to start that the person at the terminal can act on; printed without a stack trace. */
export class StartupError extends Error {}

export class FolderInUseError extends StartupError {
  constructor(directory: string) {
    super(
      `Another Throughline is using ${directory}: end it with "throughline stop", or set THROUGHLINE_DATA_DIR to another folder.`,
    );
  }
}
