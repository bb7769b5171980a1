function varargout = gpuarith(varargin)
%GPUARITH Matrix arithmetic on a GPU or the CPU, with verdicts and timings.
%   C = GPUARITH('A + B', A, B) computes an expression in MATLAB's notation.
%   The matrices are named A, B, C and so on, in order. They are full, with two
%   or three dimensions, and double, single (either may be complex), uint8,
%   int32, int64 or logical. A result in half precision comes back as single.
%   It runs on the first GPU. Without one it runs on the CPU, and warns once.
%
%   C = GPUARITH('W * x + b', S) takes the fields of the struct S by their names.
%
%   [U, V] = GPUARITH('wave.m', S, 'output', {'u', 'v'}) runs a script, given as
%   a .m file or as text. A field of S takes the place of the script's first
%   assignment to that name, such as n = 100. Without 'output', the result is
%   the variable that is assigned last.
%
%   [C, INFO] = GPUARITH(...) also tells what ran and, in INFO.ms, how long
%   each stage took. With several outputs, INFO follows the last.
%
%   [REPORT, C1, C2] = GPUARITH('compare', 'A * B', A, B) runs it on the CPU and
%   the GPU, and holds both results against a reference of higher precision.
%   REPORT.verdict is 'identical', 'rounding', 'imprecise', 'wrong' or
%   'undecided', and REPORT.digits is how many digits were checked. For a
%   script, REPORT.outputs has a verdict for each output, REPORT.parting names
%   the line at which the sides part, and REPORT.runs(k).lines has the times.
%
%   [REPORT, C] = GPUARITH('judge', 'A * B', A, B, 'result', R) gives the same
%   verdict on a result R of your own. C is the CPU's. For several outputs, R and
%   the results are structs.
%
%   [LIST, REASON] = GPUARITH('devices') lists the devices. REASON says why
%   there is no GPU among them, or is empty.
%
%   With no output, 'compare', 'judge' and 'devices' print their answer.
%
%   Options follow the matrices, as pairs of a name and a value:
%     'device'   'cpu', 'cuda:0' or 'ssh://user@host/cuda:0'
%     'devices'  the two to compare, such as {'cuda:0', 'cuda:0@tf32'}
%     'variant'  how to compute, such as 'naive'; 'auto' by default
%     'dtype'    converts the matrices first, such as to 'single' or 'half'
%     'seed'     for rand and randn in the expression
%     'measure'  warms up, then repeats for about so many milliseconds
%     'memory'   the most bytes of device memory to use
%     'block'    threads per block of the naive GPU kernels, such as [32 8]
%     'output'   the variables of a script to return or judge
%     'check-lines'  true: 'compare' judges each line of a script by itself
%     'check'    which cells get a verdict: 'auto', 'full' or 'sample'
%     'require'  raises an error unless the verdict is this or better:
%                'identical', 'rounding' or 'imprecise'
%
%   The work is done by a process that stays up between calls. CLEAR GPUARITH
%   ends it.
%
%   Example:
%     A = rand(2000, 'single');
%     [C, info] = gpuarith('A'' * A', A);
%     gpuarith('compare', 'fft2(A)', A)
%
%   See also NVMEX, GPUARITH_BUILD.

% A MEX file beside this one takes its place.
error('gpuarith:notBuilt', 'The MEX file of gpuarith is not built yet. Run gpuarith_build.');
end
