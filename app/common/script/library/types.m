% Classes and their limits.

function y = float16(x)
y = half(x);
end

function y = isa(x, name)
own = class(x);
is_float = strcmp(own, 'double') || strcmp(own, 'single') || strcmp(own, 'half') || ...
    strcmp(own, 'bfloat16');
is_integer = strcmp(own, 'int32') || strcmp(own, 'uint8') || strcmp(own, 'int64');
y = strcmp(own, name) || (strcmp(name, 'float') && is_float) || ...
    (strcmp(name, 'integer') && is_integer) || ...
    (strcmp(name, 'numeric') && (is_float || is_integer)) || ...
    (strcmp(name, 'gpuArray') && isgpuarray(x));
end

function y = islogical(x)
y = isa(x, 'logical');
end

function y = isnumeric(x)
y = isa(x, 'numeric');
end

function y = isfloat(x)
y = isa(x, 'float');
end

function y = isinteger(x)
y = isa(x, 'integer');
end

function y = ischar(x)
y = isa(x, 'char');
end

% Every matrix is on the job's device.
function y = isgpuarray(x)
y = isnumeric(x) || islogical(x);
end

function y = existsOnGPU(x)
y = isgpuarray(x);
end

function y = underlyingType(x)
y = class(x);
end

function y = classUnderlying(x)
y = class(x);
end

function y = realmax(name)
y = 1.7976931348623157e308;
if nargin > 0 && strcmp(name, 'single')
    y = single(3.4028234663852886e38);
elseif nargin > 0 && (strcmp(name, 'half') || strcmp(name, 'float16'))
    y = half(65504);
elseif nargin > 0 && strcmp(name, 'bfloat16')
    y = bfloat16(3.3895313892515355e38);
end
end

function y = realmin(name)
y = 2.2250738585072014e-308;
if nargin > 0 && strcmp(name, 'single')
    y = single(1.1754943508222875e-38);
elseif nargin > 0 && (strcmp(name, 'half') || strcmp(name, 'float16'))
    y = half(6.103515625e-5);
elseif nargin > 0 && strcmp(name, 'bfloat16')
    y = bfloat16(1.1754943508222875e-38);
end
end

function y = intmax(name)
if nargin < 1
    name = 'int32';
end
y = integer_limit_(name, 1);
end

function y = intmin(name)
if nargin < 1
    name = 'int32';
end
y = integer_limit_(name, -1);
end

% Made without saturating, which a run would report.
function y = integer_limit_(name, side)
if strcmp(name, 'uint8')
    y = uint8(255 * (side > 0));
elseif strcmp(name, 'int32')
    y = int32(side * 2^31 - (side > 0));
elseif strcmp(name, 'int64')
    y = int64(side * 2^62) - int64(side > 0) + int64(side * 2^62);
else
    error('The classes of integers are ''uint8'', ''int32'' and ''int64''.');
end
end

function y = flintmax(name)
if nargin < 1 || strcmp(name, 'double')
    y = 2 ^ 53;
elseif strcmp(name, 'single')
    y = single(2 ^ 24);
else
    error('flintmax takes ''double'' or ''single''.');
end
end

function y = im2double(x)
y = brightness_(double(x), x);
end

function y = im2single(x)
y = brightness_(single(x), x);
end

function y = brightness_(y, picture)
if isa(picture, 'uint8')
    y = y / 255;
elseif isinteger(picture)
    error('A picture is uint8, logical or floating point, not %s.', class(picture));
end
end

function y = rgb2gray(x)
if size(x, 3) ~= 3
    error('rgb2gray takes three pages: red, green and blue.');
end
c = x;
if ~isa(x, 'single')
    c = double(x);
end
% The luma of ITU-R BT.601, with the digits that MATLAB uses.
y = 0.298936021293775 * c(:, :, 1) + 0.587043074451121 * c(:, :, 2) + 0.114020904255103 * c(:, :, 3);
if ~islogical(x)
    y = cast(y, 'like', x);
end
end

function y = rescale(x, low, high)
if nargin == 2
    error('rescale takes both ends of the range, or neither.');
end
if ~isa(x, 'single')
    x = double(x);
end
least = min(x, [], 'all');
span = max(x, [], 'all') - least;
y = (x - least) / (span + (span == 0));
if nargin == 3
    y = low + (high - low) * y;
end
end
