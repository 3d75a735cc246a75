'use strict';
// Builds elements. Strings only ever become text nodes, so users' text cannot become markup.
/* exported html, svg, button, grouped */

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} Built
 * @param {Built} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        element.setAttribute(name, String(value));
    }
    element.append(...children);
    return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
    return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes = {}, ...children) {
    const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
    return filled(element, attributes, children);
}

/**
 * @param {string} text
 * @param {Attributes} attributes
 * @param {() => void} action
 */
function button(text, attributes, action) {
    const element = html('button', attributes, text);
    element.addEventListener('click', action);
    return element;
}

const numberFormat = new Intl.NumberFormat('en');

/** @param {number} number */
function grouped(number) {
    return numberFormat.format(number);
}
