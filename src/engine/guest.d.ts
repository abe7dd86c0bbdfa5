/** The build imports `guest.js` as text. */
declare const source: string;
export default source;
