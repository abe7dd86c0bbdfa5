/** RFC 9110, section 5.1. */
export const isHeaderName = (name: string): boolean => /^[\w!#$%&'*+.^`|~-]+$/.test(name);

const TRANSPORT_HEADER = /^(?:host|content-length|transfer-encoding|connection|upgrade|te|expect)$/i;

/** These address and frame a message, so only `fetch` sets them. */
export const isTransportHeader = (name: string): boolean => TRANSPORT_HEADER.test(name);
