-- The milliseconds that a small convnet in Torch7's nn takes to train on one batch.
require 'nn'
torch.setdefaulttensortype('torch.FloatTensor')
torch.manualSeed(1)

local net = nn.Sequential()
    :add(nn.SpatialConvolutionMM(3, 16, 5, 5)):add(nn.ReLU()):add(nn.SpatialMaxPooling(2, 2))
    :add(nn.SpatialConvolutionMM(16, 32, 5, 5)):add(nn.ReLU()):add(nn.SpatialMaxPooling(2, 2))
    :add(nn.View(32 * 5 * 5)):add(nn.Linear(32 * 5 * 5, 128)):add(nn.Tanh()):add(nn.Dropout())
    :add(nn.Linear(128, 10)):add(nn.LogSoftMax())
local criterion = nn.ClassNLLCriterion()
local images, labels = torch.randn(64, 3, 32, 32), torch.Tensor(64):random(10)

local best, loss = math.huge
for _ = 1, 60 do
    local timer = torch.Timer()
    net:zeroGradParameters()
    loss = criterion:forward(net:forward(images), labels)
    net:backward(images, criterion:backward(net.output, labels))
    net:updateParameters(0.01)
    best = math.min(best, timer:time().real)
end
print(string.format('%.2f ms a batch, and a last loss of %.4f', 1000 * best, loss))
