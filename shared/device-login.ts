/** Where a client asks for a code, waits for its approval and logs out, and where a member approves. */
export const DEVICE_PATHS = {
  begin: '/api/device',
  collect: '/api/device/token',
  logOut: '/api/logout',
  page: '/device',
};

export interface DeviceChallenge {
  /** For a person to compare or type. */
  code: string;
  /** Only the client that asked has it, and it is what collects the token. */
  secret: string;
  expiresInSeconds: number;
}
