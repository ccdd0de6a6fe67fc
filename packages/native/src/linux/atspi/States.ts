/** The AT-SPI states that matter here, by their bit. */
export const bits = {
  active: 1,
  busy: 3,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  horizontal: 14,
  iconified: 15,
  modal: 16,
  multiLine: 17,
  multiselectable: 18,
  pressed: 20,
  resizable: 21,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  transient: 28,
  vertical: 29,
  visible: 30,
  managesDescendants: 31,
  indeterminate: 32,
  isDefault: 39,
  checkable: 41,
  hasPopup: 42,
  readOnly: 43,
} as const

export class States {
  constructor(
    private readonly low: number,
    private readonly high: number,
  ) {}

  equals(other: States | undefined) {
    return this.low === other?.low && this.high === other.high
  }

  get isEmpty() {
    return this.low === 0 && this.high === 0
  }

  has(state: keyof typeof bits) {
    const bit = bits[state]
    return (((bit < 32 ? this.low : this.high) >>> (bit & 31)) & 1) === 1
  }
}
