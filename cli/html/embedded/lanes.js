// Draws one signal: as pulses, as a curve, or as boxes of text.
/* global svg */
/* exported Lane */

/**
 * A value is its literal, '' if absent, '+' if present with no value, and '*' if anything goes.
 * @typedef {object} Wave
 * @property {string} name
 * @property {boolean} input
 * @property {string[]} values
 * @property {Record<number, string> | null} expected  Only where it is not the value itself.
 * @property {number[]} differs
 */

const LANE_HEIGHTS = {pulses: 44, curve: 96, boxes: 52};
const LANE_MARGIN = 10;
const CHARACTER_WIDTH = 7;
/** @type {Map<string, number>} */
const LEVELS = new Map([['', 0], ['false', 0], ['0', 0], ['+', 1], ['true', 1], ['1', 1]]);

/** @param {string} value */
function numberOf(value) {
    return value === '' ? NaN : Number(value);
}

/**
 * The runs of equal values, each as its first index and the one behind its last.
 * @param {string[]} values
 */
function runsOf(values) {
    /** @type {[number, number][]} */
    const runs = [];
    values.forEach((value, index) => {
        if (index > 0 && value === values[index - 1]) {
            runs[runs.length - 1][1] = index + 1;
        } else {
            runs.push([index, index + 1]);
        }
    });
    return runs;
}

class Lane {
    /** @param {Wave} wave */
    constructor(wave) {
        const {values, expected} = wave;
        this.wave = wave;
        this.differs = new Set(wave.differs);
        /** @type {string[] | null} */
        this.expected = expected && values.map((value, index) => {
            const stated = index in expected ? expected[index] : value;
            // A bare name says nothing of the value.
            return stated === '+' && !this.differs.has(index) ? value : stated;
        });
        const all = values.concat(this.expected || []).filter((value) => value !== '*');
        const numbers = all.map(numberOf).filter(Number.isFinite);
        const isValued = all.includes('') && all.includes('0');
        const isNumeric = (/** @type {string} */ value) =>
            /^(|\+|nan|-?inf)$/.test(value) || Number.isFinite(numberOf(value));
        /** @type {keyof LANE_HEIGHTS} */
        this.kind = !isValued && all.every((value) => LEVELS.has(value)) ? 'pulses'
            : numbers.length > 0 && all.every(isNumeric) ? 'curve' : 'boxes';
        this.height = LANE_HEIGHTS[this.kind];
        this.low = this.kind === 'curve' ? Math.min(...numbers) : 0;
        this.high = this.kind === 'curve' ? Math.max(...numbers) : 1;
        this.isReal = this.kind === 'curve' && all.some((value) => /[.e]/.test(value));
    }

    /**
     * NaN for a value that has no place on the scale.
     * @param {string} value
     */
    heightOf(value) {
        const level = this.kind === 'pulses' ? Number(LEVELS.get(value)) : numberOf(value);
        // Halves, as the whole range may be more than a double holds.
        const range = this.high / 2 - this.low / 2;
        const part = range === 0 ? 0.5 + 0 * level : (level / 2 - this.low / 2) / range;
        const top = this.kind === 'curve' ? LANE_MARGIN + 8 : LANE_MARGIN;
        return this.height - LANE_MARGIN - part * (this.height - LANE_MARGIN - top);
    }

    /**
     * Reals are joined from the middle of one tick to the next, and all else in steps.
     * @param {string[]} values
     * @param {number} step
     * @param {string} side
     */
    line(values, step, side) {
        const heights = values.map((value) => this.heightOf(value));
        const parts = heights.map((y, index) => {
            const move = Number.isFinite(heights[index - 1]) ? 'L' : 'M';
            const isAlone = move === 'M' && !Number.isFinite(heights[index + 1]);
            if (!Number.isFinite(y)) {
                return '';
            }
            return this.isReal && !isAlone ? `${move}${(index + 0.5) * step} ${y}`
                : `${move}${index * step} ${y}h${step}`;
        });
        return svg('path', {class: side, d: parts.join('')});
    }

    /**
     * Each whole number above its step, and what no curve can show, where there is room.
     * @param {string[]} values
     * @param {number} step
     */
    labels(values, step) {
        const isObserved = values === this.wave.values;
        return runsOf(values).flatMap(([first, end]) => {
            const value = values[first];
            const y = this.heightOf(value);
            const fits = value.length * CHARACTER_WIDTH + 4 <= (end - first) * step;
            const isNew = isObserved || this.wave.differs.some((at) => at >= first && at < end);
            if (value === '' || !fits || !isNew || (this.isReal && Number.isFinite(y))) {
                return [];
            }
            const x = (first + end) / 2 * step;
            const baseline = Number.isFinite(y) ? y - 5 : this.height / 2 + (isObserved ? 12 : -4);
            return [svg('text', {class: isObserved ? '' : 'wanted', x, y: baseline}, value)];
        });
    }

    /**
     * @param {string[]} values
     * @param {number} step
     * @param {string} side
     * @param {number} y
     */
    boxes(values, step, side, y) {
        return runsOf(values).filter(([first]) => values[first] !== '').flatMap(([first, end]) => {
            const width = (end - first) * step - 2;
            const room = Math.floor((width - 4) / CHARACTER_WIDTH);
            const value = values[first];
            const text = value.length <= room ? value
                : room > 1 ? value.slice(0, room - 1) + '…' : '';
            const x = first * step + 1;
            return [svg('rect', {class: side, x, y, width, height: 18, rx: 4}),
                svg('text', {x: x + width / 2, y: y + 13}, text)];
        });
    }

    /**
     * @param {number} step  The width of a tick.
     * @returns {SVGElement[]}
     */
    draw(step) {
        const {values, input, differs} = this.wave;
        const side = input ? 'input' : 'observed';
        const marks = differs.map((index) =>
            svg('rect', {class: 'differs', x: index * step, width: step, height: this.height}));
        // Where all ticks match, a second line would only be noise.
        const expected = differs.length > 0 ? this.expected : null;
        if (this.kind !== 'boxes') {
            const sides = expected ? [expected, values] : [values];
            return [...marks,
                ...sides.map((each) => this.line(each, step, each === values ? side : 'expected')),
                ...sides.flatMap((each) => this.kind === 'curve' ? this.labels(each, step) : [])];
        }
        if (expected === null) {
            return [...marks, ...this.boxes(values, step, side, 17)];
        }
        return [...marks, ...this.boxes(expected, step, 'expected', 5),
            ...this.boxes(values, step, side, 28)];
    }

    /** The ends of a curve's scale. */
    range() {
        const ends = [this.low, this.high].map((end) => Number(end.toPrecision(4)));
        return this.kind === 'curve' && this.low < this.high ? ends.join(' to ') : '';
    }

    /**
     * The value in a tick, and behind it the expected one if that differs.
     * @param {number} index
     */
    reading(index) {
        const spoken = (/** @type {string} */ value) =>
            value === '' ? 'absent' : value === '+' ? 'present' : value;
        const observed = spoken(this.wave.values[index]);
        if (!this.differs.has(index)) {
            return [observed];
        }
        return this.expected === null ? [`✕ ${observed}`]
            : [`✕ ${observed},`, `expected ${spoken(this.expected[index])}`];
    }
}
