% Functions of single cells.

function y = isfinite(x)
y = ~(isnan(x) | isinf(x));
end

% The logarithm may be off by a little, so the powers beside it are checked.
function p = nextpow2(x)
x = abs(x) + (x == 0);
p = round(log(x) / log(2));
p = p + (2 .^ p < x);
end

function y = deg2rad(x)
y = x * (pi / 180);
end

function y = rad2deg(x)
y = x * (180 / pi);
end

function y = sinc(x)
y = choose(x == 0, 1, sin(pi * x) ./ (pi * x));
end

% The power comes in two halves, since it may overflow where the product does not.
function y = pow2(x, exponent)
if nargin < 2
    y = 2 .^ x;
else
    half = fix(exponent / 2);
    y = x .* 2 .^ half .* 2 .^ (fix(exponent) - half);
end
end

% A step of Newton's method makes whole roots exact.
function y = nthroot(x, n)
if ~isreal(x) || ~isreal(n)
    error('nthroot needs real values.');
end
y = abs(x) .^ (1 ./ n);
better = y - y .* (1 - abs(x) ./ y .^ n) ./ n;
y = choose(isfinite(better), better, y);
y = choose(x < 0, choose(mod(n, 2) == 1, -y, NaN), y);
end

function y = polyval(p, x)
if ~isvector(p) && ~isempty(p)
    error('polyval takes a vector of coefficients first.');
end
y = zeros(size(x), 'like', x * sum(p));
for k = 1:numel(p)
    if k > 1
        y = y .* x;
    end
    y = y + p(k);
end
end

% Past 170 it is Inf.
function y = factorial(n)
if any(n < 0 | n ~= floor(n), 'all')
    error('factorial takes whole numbers, 0 or more.');
end
y = ones(size(n), 'like', n);
for k = 2:min(max(n(:)), 171)
    y = y .* choose(n >= k, k, 1);
end
end

function y = sec(x)
y = 1 ./ cos(x);
end

function y = csc(x)
y = 1 ./ sin(x);
end

function y = cot(x)
y = 1 ./ tan(x);
end

function y = sech(x)
y = 1 ./ cosh(x);
end

function y = csch(x)
y = 1 ./ sinh(x);
end

function y = coth(x)
y = 1 ./ tanh(x);
end

% Half turns are taken off exactly, so that each multiple of 180 gives 0.
function y = sind(x)
halves = round(x / 180);
y = sin(deg2rad(x - 180 * halves)) .* (1 - 2 * mod(halves, 2)) + 0;
end

function y = cosd(x)
y = sind(90 - abs(x));
end

function y = tand(x)
y = sind(x) ./ cosd(x);
end
