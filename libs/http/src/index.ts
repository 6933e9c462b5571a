export { Endpoint } from './endpoint.js';
export { idSchema, InputPipe } from './input.js';
export { bearerToken, ProblemFilter, refusalFor, sendProblem } from './problem.js';
