// The list of cases, with its search and its filter. Only what is in view is built.
/* global html, svg, button, grouped, WaveformView */

/**
 * @typedef {object} Fault
 * @property {string[]} lines
 * @property {string[]} hints
 * @property {string} log
 * @property {number} [tick]
 * @property {number} [sourceLine]
 * @property {Waveform} [waveform]
 *
 * @typedef {{text: string, isCut: boolean}} Source
 *
 * The numbers before the trace's are those of names.
 * @typedef {[verdict: string, model: number, implementation: number, traceFile: number,
 *     trace: number | null, ticks: number, message: string, debug: string, fault?: Fault]} Case
 *
 * @typedef {{names: string[], cases: Case[], sources: Record<number, Source | null>}} Data
 */

const PAGE_SIZE = 100;
/** In the order in which cases are listed. */
const VERDICT_MARKS = new Map([
    ['fail', '✕'], ['error', '!'], ['xfail', '≈'], ['skip', '–'], ['pass', '✓'],
]);

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} command */
function commandView(command) {
    const code = html('code', {}, command);
    const copy = button('Copy', {}, () => {
        // Unlike the clipboard API, this also works on a page that is served without TLS.
        /** @type {Selection} */ (getSelection()).selectAllChildren(code);
        copy.textContent = document.execCommand('copy') ? 'Copied' : 'Selected';
        setTimeout(() => copy.replaceChildren('Copy'), 2000);
    });
    return html('div', {class: 'command'}, code, copy);
}

/**
 * @param {string} name
 * @param {Source} source
 * @param {number | undefined} markedLine
 */
function sourceView(name, source, markedLine) {
    const list = html('ol', {class: 'source', tabindex: 0});
    source.text.trimEnd().split(/\r\n?|\n/).forEach((line, index) => {
        list.append(html('li', index + 1 === markedLine ? {class: 'missed'} : {}, line));
    });
    const title = `Source of ${name}${source.isCut ? ' (only its start)' : ''}`;
    return html('details', {open: ''}, html('summary', {}, title), list);
}

/**
 * @param {HTMLElement} view
 * @param {Data} data
 * @param {Case} row
 */
function fillCase(view, data, [verdict, model, , , , , message, debug, fault]) {
    const body = html('div', {class: 'body'});
    view.append(body);
    const lines = fault ? fault.lines : [message];
    body.append(...lines.map((line) => html('p', {class: 'message'}, line)));
    if (fault) {
        body.append(...fault.hints.map((hint) =>
            html('p', {class: 'hint'}, html('b', {}, 'Hint: '), hint)));
    } else if (debug !== '' && verdict !== 'pass') {
        body.append(html('p', {class: 'hint'}, 'Only the first failures are drawn in full.'));
    }
    if (fault && fault.waveform) {
        const waveform = new WaveformView(fault.waveform, Number(fault.tick));
        body.append(waveform.element);
        waveform.start();
    }
    if (fault && fault.log !== '') {
        body.append(html('pre', {}, fault.log));
    }
    if (debug !== '') {
        body.append(commandView(debug));
    }
    const source = fault && data.sources[model];
    if (fault && source) {
        body.append(sourceView(data.names[model], source, fault.sourceLine));
    }
}

/**
 * @param {Data} data
 * @param {Case} row
 */
function titleOf({names}, [, model, implementation, traceFile, trace]) {
    const name = names[model] + (names[implementation] && ` [${names[implementation]}]`);
    const file = traceFile === model ? '' : names[traceFile];
    return [name, [file, trace === null ? '' : `trace ${trace}`].filter(Boolean).join(', ')];
}

/**
 * @param {Data} data
 * @param {Case} row
 */
function caseView(data, row) {
    const [verdict, , , , , ticks, message, , fault] = row;
    const [name, place] = titleOf(data, row);
    const moment = fault && fault.tick !== undefined ? `at tick ${grouped(fault.tick)}`
        : `${grouped(ticks)} tick${ticks === 1 ? '' : 's'}`;
    const hasMore = message !== '';
    const head = html(hasMore ? 'summary' : 'div', {class: 'head'},
        html('span', {class: `verdict ${verdict}`}, `${VERDICT_MARKS.get(verdict)} ${verdict}`),
        html('span', {class: 'title'}, html('b', {}, name), ' ', html('span', {}, place)),
        html('span', {class: 'moment'}, moment));
    const view = html(hasMore ? 'details' : 'div', {class: 'case'}, head);
    view.addEventListener('toggle', () => fillCase(view, data, row), {once: true});
    return view;
}

class CaseList {
    /** @param {Data} data */
    constructor(data) {
        this.data = data;
        this.rows = [...VERDICT_MARKS.keys()]
            .flatMap((verdict) => data.cases.filter((row) => row[0] === verdict))
            .map((row) => ({row, text: [...titleOf(data, row), row[6]].join(' ').toLowerCase()}));
        this.matching = this.rows;
        this.verdict = 'all';
        this.search = /** @type {HTMLInputElement} */ (byId('search'));
        this.search.addEventListener('input', () => this.filter());
        byId('more').addEventListener('click', () => this.showMore());
        for (const verdict of ['all', ...VERDICT_MARKS.keys()]) {
            const count = data.cases.filter(([own]) => [own, 'all'].includes(verdict)).length;
            if (count > 0) {
                const label = `${VERDICT_MARKS.get(verdict) || ''} ${verdict} ${grouped(count)}`;
                byId('verdicts').append(button(label.trim(), {value: verdict}, () => {
                    this.verdict = verdict;
                    this.filter();
                }));
            }
        }
    }

    filter() {
        const words = this.search.value.toLowerCase().split(/\s+/);
        this.matching = this.rows.filter(({row, text}) =>
            (this.verdict === 'all' || row[0] === this.verdict) &&
            words.every((word) => text.includes(word)));
        for (const choice of byId('verdicts').querySelectorAll('button')) {
            choice.setAttribute('aria-pressed', String(choice.value === this.verdict));
        }
        byId('cases').replaceChildren();
        this.showMore();
    }

    showMore() {
        const list = byId('cases');
        const first = list.childElementCount;
        const next = this.matching.slice(first, first + PAGE_SIZE);
        list.append(...next.map(({row}) => caseView(this.data, row)));
        const shown = list.childElementCount;
        byId('shown').textContent = shown === 0 ? 'No case matches.'
            : `${grouped(shown)} of ${grouped(this.matching.length)} shown`;
        byId('more').hidden = shown === this.matching.length;
    }
}

function main() {
    // All waveforms share this pattern, which marks a difference without colour.
    document.body.append(svg('svg', {class: 'patterns'}, svg('pattern', {
        id: 'hatch', width: 8, height: 8, patternUnits: 'userSpaceOnUse',
        patternTransform: 'rotate(45)',
    }, svg('rect', {width: 1.5, height: 8}))));
    /** @type {HTMLElement} */ (document.querySelector('main')).hidden = false;
    new CaseList(JSON.parse(String(byId('data').textContent))).filter();
    const first = document.querySelector('details.case');
    if (first && first.querySelector('.fail, .error')) {
        first.setAttribute('open', '');
    }
}

main();
