// Relative to the keeper's working directory.
export const CLUSTER_DIR = 'data';
export const PID_FILE = `${CLUSTER_DIR}/postmaster.pid`;
export const PASSWORD_FILE = 'password';
export const LOG_FILE = 'server.log';
