// The seccomp filter: what namespaces alone would leave a command able to reach.

interface Architecture {
  audit: number;
  socket: number;
  clone: number;
  unshare: number;
  /** copy_file_range, which reads through an overlay and leaves no trace of it. Programs do without it. */
  copy: number;
  /** add_key, request_key and keyctl: the user's keyring passes into every namespace. */
  keyring: number[];
}

const ARCHITECTURES: Record<string, Architecture> = {
  x64: { audit: 0xc000003e, socket: 41, clone: 56, unshare: 272, copy: 326, keyring: [248, 249, 250] },
  arm64: { audit: 0xc00000b7, socket: 198, clone: 220, unshare: 97, copy: 285, keyring: [217, 218, 219] },
};

/** The same on both. Their arguments lie where a filter cannot look, and programs do without them. */
const [IO_URING_SETUP, CLONE3] = [425, 435];
const X32_CALLS = 0x40000000;
const NEW_USER_NAMESPACE = 0x10000000;
/** These end at the network namespace. Others, such as a virtual machine's line to its host, do not. */
const [UNIX, INET, INET6, NETLINK] = [1, 2, 10, 16];

const [LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06];
const [NUMBER, ARCHITECTURE, FIRST_ARGUMENT] = [0, 4, 16];
const [ALLOW, KILL, EPERM, ENOSYS] = [0x7fff0000, 0x80000000, 0x50001, 0x50026];

type Instruction = [code: number, value: number, skipIfTrue?: number, skipIfFalse?: number];

const when = (test: number, value: number, ...body: Instruction[]): Instruction[] => [
  [test, value, 0, body.length],
  ...body,
];

/** Undefined on a processor whose calls are not listed. A Unix socket can pass through a read-only mount. */
export function seccompFilter(allowsUnixSockets: boolean): Buffer | undefined {
  const calls = ARCHITECTURES[process.arch];
  if (!calls) return undefined;
  const families = [INET, INET6, NETLINK, ...(allowsUnixSockets ? [UNIX] : [])];
  const program: Instruction[] = [
    [LOAD, ARCHITECTURE],
    [IF_EQUAL, calls.audit, 1, 0],
    [RETURN, KILL],
    [LOAD, NUMBER],
    ...when(IF_AT_LEAST, X32_CALLS, [RETURN, EPERM]),
    ...[IO_URING_SETUP, CLONE3, calls.copy].flatMap((call) => when(IF_EQUAL, call, [RETURN, ENOSYS])),
    ...calls.keyring.flatMap((call) => when(IF_EQUAL, call, [RETURN, EPERM])),
    ...[calls.clone, calls.unshare].flatMap((call) =>
      when(IF_EQUAL, call, [LOAD, FIRST_ARGUMENT], ...when(IF_ANY_BIT, NEW_USER_NAMESPACE, [RETURN, EPERM]), [
        RETURN,
        ALLOW,
      ]),
    ),
    ...when(
      IF_EQUAL,
      calls.socket,
      [LOAD, FIRST_ARGUMENT],
      ...families.flatMap((family) => when(IF_EQUAL, family, [RETURN, ALLOW])),
      [RETURN, EPERM],
    ),
    [RETURN, ALLOW],
  ];
  const bytes = Buffer.alloc(program.length * 8);
  program.forEach(([code, value, ifTrue = 0, ifFalse = 0], index) => {
    bytes.writeUInt32LE(code | (ifTrue << 16) | (ifFalse << 24), index * 8);
    bytes.writeUInt32LE(value, index * 8 + 4);
  });
  return bytes;
}
