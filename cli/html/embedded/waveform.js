// The lanes of one failure under a ruler, with zoom and a cursor.
/* global html, svg, button, Lane, CHARACTER_WIDTH */
/* exported WaveformView */

/**
 * @typedef {object} Waveform
 * @property {number} first
 * @property {number} ticks
 * @property {Wave[]} waves
 */

const RULER_HEIGHT = 26;
const WIDEST_TICK = 240;
const ZOOM_FACTOR = 1.5;

/**
 * @param {string} side
 * @param {string} text
 */
function legendEntry(side, text) {
    const sample = side === 'differs' ? svg('rect', {class: side, width: 24, height: 12})
        : svg('path', {class: side, d: 'M0 6h24'});
    return html('span', {}, svg('svg', {width: 24, height: 12}, sample), text);
}

class WaveformView {
    /**
     * @param {Waveform} waveform
     * @param {number} tick  Where the cursor starts.
     */
    constructor(waveform, tick) {
        this.first = waveform.first;
        this.ticks = waveform.ticks;
        this.cursor = tick - waveform.first;
        this.step = 0;
        const {waves} = waveform;
        this.lanes = [...waves.filter((wave) => wave.input), ...waves.filter((wave) => !wave.input)]
            .map((wave) => new Lane(wave));
        this.height = this.lanes.reduce((sum, lane) => sum + lane.height, RULER_HEIGHT);
        this.readings = this.lanes.map(() => html('div', {class: 'reading'}));
        this.tickLabel = html('div', {class: 'tick', style: `height: ${RULER_HEIGHT}px`});
        this.cursorMark = svg('rect', {class: 'cursor', y: 1, height: this.height - 2, rx: 3});
        this.plot = html('div', {
            'class': 'plot', 'tabindex': 0, 'role': 'slider', 'aria-label': 'Tick',
            'aria-valuemin': this.first, 'aria-valuemax': this.first + this.ticks - 1,
        });
        this.element = html('figure', {class: 'waveform'}, this.controls(),
            html('div', {class: 'lanes'}, this.names(), this.plot),
            html('figcaption', {}, 'Click or use ← → to move, + − to zoom, 0 to fit, ' +
                'N for the next difference.'));
        this.listen();
    }

    controls() {
        return html('div', {class: 'controls'},
            html('div', {class: 'legend'}, legendEntry('observed', 'observed'),
                legendEntry('expected', 'expected'), legendEntry('differs', 'differs')),
            html('div', {},
                button('Next difference', {}, () => this.moveTo(this.nextDifference())),
                button('−', {'aria-label': 'Zoom out'}, () => this.zoomBy(1 / ZOOM_FACTOR)),
                button('+', {'aria-label': 'Zoom in'}, () => this.zoomBy(ZOOM_FACTOR)),
                button('Fit', {}, () => this.zoomBy(0))));
    }

    names() {
        return html('div', {class: 'names'}, this.tickLabel, ...this.lanes.map((lane, index) => {
            const {name, input} = lane.wave;
            return html('div', {class: 'name', style: `height: ${lane.height}px`},
                html('div', {title: name}, html('small', {}, input ? 'in' : 'out'), name),
                this.readings[index], html('div', {class: 'range'}, lane.range()));
        }));
    }

    listen() {
        /** @type {Map<string, () => void>} */
        const keys = new Map([
            ['ArrowLeft', () => this.moveTo(this.cursor - 1)],
            ['ArrowRight', () => this.moveTo(this.cursor + 1)],
            ['Home', () => this.moveTo(0)],
            ['End', () => this.moveTo(this.ticks)],
            ['n', () => this.moveTo(this.nextDifference())],
            ['+', () => this.zoomBy(ZOOM_FACTOR)],
            ['=', () => this.zoomBy(ZOOM_FACTOR)],
            ['-', () => this.zoomBy(1 / ZOOM_FACTOR)],
            ['0', () => this.zoomBy(0)],
        ]);
        this.element.addEventListener('keydown', (event) => {
            const action = keys.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
            if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
                event.preventDefault();
                action();
            }
        });
        const point = (/** @type {MouseEvent} */ event) => {
            // The plot itself is only hit at its scroll bar.
            if (event.buttons === 1 && event.target !== this.plot) {
                const x = event.clientX - this.plot.getBoundingClientRect().left;
                this.moveTo(Math.floor((x + this.plot.scrollLeft) / this.step));
            }
        };
        this.plot.addEventListener('mousedown', point);
        this.plot.addEventListener('mousemove', point);
        this.plot.addEventListener('wheel', (event) => {
            if (event.ctrlKey) {
                event.preventDefault();
                this.zoomBy(event.deltaY < 0 ? 1.15 : 1 / 1.15);
            }
        });
    }

    /** Draws it, once it is in the page and has a width. */
    start() {
        this.step = this.plot.clientWidth / this.ticks < 16 ? 26 : 0;
        this.zoomBy(1);
        new ResizeObserver(() => this.plot.clientWidth > 0 && this.zoomBy(1)).observe(this.element);
    }

    nextDifference() {
        const all = this.lanes.flatMap((lane) => lane.wave.differs).sort((a, b) => a - b);
        return [...all.filter((index) => index > this.cursor), ...all, this.cursor][0];
    }

    /** @param {number} factor  With 0, all ticks fit. */
    zoomBy(factor) {
        const width = this.plot.clientWidth;
        const fitting = Math.max(1, Math.floor(width / this.ticks * 64) / 64);
        this.step = Math.max(fitting, Math.min(this.step * factor, WIDEST_TICK));
        let y = RULER_HEIGHT;
        const lanes = this.lanes.map((lane) => {
            const group = svg('g', {class: lane.kind, transform: `translate(0 ${y})`},
                svg('path', {class: 'rule', d: `M0 0.5h${this.ticks * this.step}`}),
                ...lane.draw(this.step));
            y += lane.height;
            return group;
        });
        this.plot.replaceChildren(svg('svg', {width: this.ticks * this.step, height: this.height},
            ...this.ruler(), ...lanes, this.cursorMark));
        this.plot.scrollLeft = (this.cursor + 0.5) * this.step - width * 0.6;
        this.moveTo(this.cursor);
    }

    ruler() {
        const room = String(this.first + this.ticks).length * CHARACTER_WIDTH + 10;
        const every = [1, 2, 5, 10, 20, 50].find((ticks) => ticks * this.step >= room) || 100;
        const marks = [];
        for (let index = 0; index < this.ticks; ++index) {
            const isLabelled = (this.first + index) % every === 0;
            const x = index * this.step;
            if (isLabelled || this.step >= 12) {
                marks.push(svg('path', {class: 'grid', d: `M${x} ${RULER_HEIGHT}V${this.height}`}));
            }
            if (isLabelled) {
                const label = String(this.first + index);
                marks.push(svg('text', {class: 'ruler', x: x + this.step / 2, y: 17}, label));
            }
        }
        return marks;
    }

    /** @param {number} index */
    moveTo(index) {
        this.cursor = Math.max(0, Math.min(index, this.ticks - 1));
        const x = this.cursor * this.step;
        const tick = this.first + this.cursor;
        this.cursorMark.setAttribute('x', String(x));
        this.cursorMark.setAttribute('width', String(this.step));
        this.tickLabel.textContent = `tick ${tick}`;
        const spoken = this.lanes.map((lane, number) => {
            const parts = lane.reading(this.cursor);
            const reading = this.readings[number];
            reading.replaceChildren(...parts.map((part) => html('span', {title: part}, part)));
            reading.classList.toggle('bad', lane.differs.has(this.cursor));
            return `${lane.wave.name} ${parts.join(', ')}`;
        });
        this.plot.setAttribute('aria-valuenow', String(tick));
        this.plot.setAttribute('aria-valuetext', `tick ${tick}: ${spoken.join('; ')}`);
        const {scrollLeft, clientWidth} = this.plot;
        this.plot.scrollLeft = Math.min(x, Math.max(scrollLeft, x + this.step - clientWidth));
    }
}
